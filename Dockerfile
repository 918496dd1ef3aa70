# The full image has the compiler that better-sqlite3 needs if its prebuilt binary is out of reach.
FROM node:24-bookworm AS build
WORKDIR /opt/belfry
COPY package.json package-lock.json .npmrc ./
# Without Belfry's own scripts, which need the sources. So this layer outlasts a change to them.
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY --from=build /opt/belfry/node_modules /opt/belfry/node_modules
COPY --from=build /opt/belfry/dist /opt/belfry/dist
COPY --from=build /opt/belfry/package.json /opt/belfry/automation.schema.json /opt/belfry/LICENSE /opt/belfry/
RUN ln -s /opt/belfry/dist/cli/main.js /usr/local/bin/belfry && install -d -o node -g node -m 700 /var/lib/belfry
USER node
WORKDIR /var/lib/belfry
VOLUME /var/lib/belfry
ENV BELFRY_HOST=0.0.0.0 BELFRY_PORT=4747 BELFRY_DATA_DIR=/var/lib/belfry
EXPOSE 4747
HEALTHCHECK --start-period=30s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.BELFRY_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["belfry"]
CMD ["serve"]
