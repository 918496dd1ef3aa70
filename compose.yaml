# One node on PostgreSQL. Its settings go in a file .env beside this one: see docs/install.md.
services:
  belfry:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:4747:4747"
    env_file: .env
    environment:
      BELFRY_DATABASE_URL: postgres://belfry@postgres/belfry
      # Outside the URL, where its signs would need encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, as docs/install.md shows.}
      BELFRY_SECRET_KEY: ${BELFRY_SECRET_KEY:?Set it in .env, as docs/install.md shows.}
      # A proxy on the host arrives from Docker's gateway, in one of these ranges, and never from 127.0.0.1.
      # Take them out if you publish the port beyond loopback. Those in .env are added.
      BELFRY_TRUST_PROXY: 172.16.0.0/12,192.168.0.0/16,${BELFRY_TRUST_PROXY:-127.0.0.1}
    volumes:
      - belfry:/var/lib/belfry
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: belfry
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, as docs/install.md shows.}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server of the first start answers on the socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "belfry"]
      interval: 5s
      retries: 12

volumes:
  belfry:
  postgres:
