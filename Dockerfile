FROM python:3.11-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --no-deps -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home commonbrain \
    && install -d -o commonbrain /home/commonbrain/models

USER commonbrain
WORKDIR /home/commonbrain
ENV HF_HOME=/home/commonbrain/models PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["commonbrain"]
CMD ["serve", "--host", "0.0.0.0"]
