# docker compose -f deploy/compose.yaml up --build
name: gatehouse
services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: gatehouse-server:local
    pull_policy: build
    restart: unless-stopped
    ports:
      - 127.0.0.1:${PORT:-3000}:3000
    environment:
      GATEHOUSE_PUBLIC_URL: ${GATEHOUSE_PUBLIC_URL:-http://localhost:${PORT:-3000}}
      GATEHOUSE_SECRET: ${GATEHOUSE_SECRET:-}
      GATEHOUSE_ADMIN_KEY: ${GATEHOUSE_ADMIN_KEY:-}
      GATEHOUSE_TRUSTED_PROXIES: ${GATEHOUSE_TRUSTED_PROXIES:-}
      DATABASE_URL: ${DATABASE_URL:-}
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    shm_size: 256m
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 30s
volumes:
  data:
