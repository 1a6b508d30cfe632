# Untried: this has not been run with a Docker engine. See docs/operations.md.
# To serve your own business, mount its folder and name it in `command`.
services:
  sayso:
    build: .
    command: [serve, "example:salon", --host, 0.0.0.0, --workers, "2"]
    # volumes: ["./riverside:/businesses/riverside:ro"]
    environment:
      SAYSO_API_KEY: ${SAYSO_API_KEY:?set it to a long random string}
      SAYSO_DATABASE_URL: postgresql://sayso@postgres/sayso
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
      SAYSO_REDIS_URL: redis://redis:6379
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    stop_grace_period: 60s
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sayso]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, "", --appendonly, "no"] # it holds only short locks
    restart: unless-stopped

volumes:
  postgres:
