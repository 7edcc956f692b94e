# docs/operations.md#run-in-containers says how to start this.
name: skillgauge

x-environment: &environment
  DATABASE_URL: postgres://skillgauge:${POSTGRES_PASSWORD:?set it in .env, to letters and digits}@postgres/skillgauge
  REDIS_URL: redis://redis:6379
  SKILLGAUGE_URL: ${SKILLGAUGE_URL:-http://localhost:4700}
  SKILLGAUGE_GATEWAY_URL: ${SKILLGAUGE_GATEWAY_URL:-http://localhost:4701}
  SKILLGAUGE_GRACE_SECONDS: 60
  # Passed on if .env has them.
  SKILLGAUGE_TRUSTED_PROXIES:
  SKILLGAUGE_OIDC_ISSUER:
  SKILLGAUGE_OIDC_CLIENT_ID:
  SKILLGAUGE_OIDC_CLIENT_SECRET:
  SKILLGAUGE_OIDC_DOMAINS:
  SKILLGAUGE_OIDC_GROUPS:
  SKILLGAUGE_OIDC_GROUPS_CLAIM:
  SKILLGAUGE_OIDC_SCOPES:
  SKILLGAUGE_OIDC_TRUST_EMAIL:
  SKILLGAUGE_PASSWORDS:
  SKILLGAUGE_SPOOL_MB:
  SKILLGAUGE_LOG_LEVEL:

x-role: &role
  build: .
  init: true
  restart: unless-stopped
  # The grace time, and then time to store what is spooled.
  stop_grace_period: 90s
  environment: *environment
  # Provider keys, and the variables that benchmarks and connectors name.
  env_file:
    - { path: .env.keys, required: false }
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

# Docker would create a missing folder as root's, and approvals could then not be written.
x-workspace: &workspace
  type: bind
  source: ${WORKSPACE:-./workspace}
  target: /workspace
  bind: { create_host_path: false }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    command:
      [
        postgres,
        -c,
        max_connections=300,
        -c,
        shared_buffers=256MB,
        -c,
        log_min_error_statement=panic,
        -c,
        log_error_verbosity=terse,
      ]
    environment:
      POSTGRES_USER: skillgauge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, to letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillgauge]
      interval: 5s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing on disk: the workers queue again from Postgres whatever it loses.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  web:
    <<: *role
    command: [web, --host, 0.0.0.0]
    ports:
      - ${LISTEN:-127.0.0.1}:4700:4700
    volumes: [*workspace]
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:4700/api/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]

  proxy:
    <<: *role
    command: [proxy, --host, 0.0.0.0, --status-port, "4702", --status-host, 0.0.0.0]
    env_file: []
    ports:
      - ${LISTEN:-127.0.0.1}:4701:4701
    volumes: [*workspace, "spool:/data"]

  worker:
    <<: *role
    command: [worker, --status-port, "4702", --status-host, 0.0.0.0]
    volumes: [*workspace]
    deploy:
      replicas: ${WORKERS:-2}

volumes:
  database:
  spool:
