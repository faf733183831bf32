# Two web processes behind nginx, a worker, PostgreSQL and Redis. See docs/deploying.md.
name: treadle

x-treadle: &treadle
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
  env_file: [{ path: .env, required: false }] # Any other setting, such as HF_TOKEN or TREADLE_METRICS_TOKEN.
  environment:
    DATABASE_URL: postgresql://treadle@postgres/treadle
    PGPASSWORD: ${POSTGRES_PASSWORD:?} # Kept out of the URL, so that it may hold any character.
    REDIS_URL: redis://redis
    TREADLE_URL: ${TREADLE_URL:?}
    TREADLE_SECRET_KEY: ${TREADLE_SECRET_KEY:?}
    TREADLE_PROXIES: "*" # Only nginx can reach the web processes.
  volumes: [data:/data]

services:
  web-1: { <<: *treadle, command: [web, --host, 0.0.0.0] }
  web-2: { <<: *treadle, command: [web, --host, 0.0.0.0] }
  worker: { <<: *treadle, command: [worker] } # One is enough for a machine, since it uses every core.
  nginx:
    image: nginx:1.28
    restart: unless-stopped
    depends_on: [web-1, web-2]
    ports: ["443:443"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/nginx/tls:ro
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [-c, max_connections=300]
    environment: { POSTGRES_USER: treadle, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}" }
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, treadle], interval: 2s, retries: 30 }
    volumes: [postgres:/var/lib/postgresql/data]
  redis:
    image: redis:7
    restart: unless-stopped
    command: [--save, ""]

volumes: { data: {}, postgres: {} }
