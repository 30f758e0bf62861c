# From the repository's root: docker build -f deploy/Dockerfile -t gatehouse-server:local .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack \
  && mkdir /opt/gatehouse \
  && tar -xzf gatehouse-server-*.tgz -C /opt/gatehouse --strip-components=1 \
  && cp package-lock.json /opt/gatehouse
WORKDIR /opt/gatehouse
RUN npm ci --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# PostgreSQL serves as the private database when there is no DATABASE_URL, and makes backups either way.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates postgresql-15 tini \
  && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/15 \
  && install -d -o node -g node -m 700 /data
COPY --from=build /opt/gatehouse /opt/gatehouse
RUN ln -s /opt/gatehouse/bin/gatehouse-server.js /usr/local/bin/gatehouse-server
ENV HOST=0.0.0.0 PORT=3000 GATEHOUSE_DATA=/data
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "gatehouse-server"]
