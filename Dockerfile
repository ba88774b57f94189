FROM python:3.11-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --no-deps -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home commonbrain \
    && install -d -o commonbrain /home/commonbrain/models /backups

USER commonbrain
WORKDIR /home/commonbrain
ENV HF_HOME=/home/commonbrain/models PYTHONUNBUFFERED=1
# pg_dump and pg_restore, fetched now so that a restore needs no network.
RUN python -c "from commonbrain import folders; from commonbrain.embedded import programs; \
programs.programs_folder(folders.default_cache_folder())" \
    && rm -r .cache/commonbrain/packages
EXPOSE 8000
ENTRYPOINT ["commonbrain"]
CMD ["serve", "--host", "0.0.0.0"]
