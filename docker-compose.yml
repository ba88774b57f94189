# Needs two secrets of your own in .env: see "With Docker Compose" in docs/operating.md.
name: commonbrain

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://commonbrain@postgres/commonbrain
    # Not in the URL, where a / or a # in it would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?put the output of openssl rand -hex 32 in .env}
    REDIS_URL: redis://redis/0
    COMMONBRAIN_SECRET_KEY: ${COMMONBRAIN_SECRET_KEY:?put the output of openssl rand -hex 32 in .env}
    COMMONBRAIN_PUBLIC_URL: ${COMMONBRAIN_PUBLIC_URL:-http://127.0.0.1:8000}
    COMMONBRAIN_LOG_FORMAT: ${COMMONBRAIN_LOG_FORMAT:-json}
  env_file:
    - path: .env
      required: false
  volumes:
    - models:/home/commonbrain/models
    - backups:/backups
  depends_on:
    prepare: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

# Healthy while the process has touched its file within the last minute.
x-alive: &alive
  test: [CMD-SHELL, 'test -n "$$(find /tmp/alive -mmin -1)"']
  interval: 20s
  start_period: 30s

services:
  prepare:
    <<: *app
    command: [prepare]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *app
    command: [web, --host, 0.0.0.0]
    ports:
      - ${COMMONBRAIN_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *app
    command: [worker, --alive-file, /tmp/alive]
    healthcheck: *alive

  scheduler:
    <<: *app
    command: [scheduler, --alive-file, /tmp/alive]
    healthcheck: *alive

  backups:
    <<: *app
    profiles: [backups]
    command: [backup, --on-schedule]

  caddy:
    image: caddy:2-alpine
    profiles: [https]
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      COMMONBRAIN_PUBLIC_URL: ${COMMONBRAIN_PUBLIC_URL:-https://localhost}
      CADDY_OPTIONS: ${CADDY_OPTIONS:-}
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [web]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 512mb
    command:
      - postgres
      - --shared_buffers=256MB
      - --maintenance_work_mem=256MB
      - --random_page_cost=1.1
      - --log_min_messages=log
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: commonbrain
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put the output of openssl rand -hex 32 in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, commonbrain]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  backups:
  certificates:
  models:
  postgres:
