FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
# `npm ci` also builds, through the prepare script.
RUN npm ci --no-audit --no-fund \
  && node scripts/slim-manifest.mjs \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf .next/cache

FROM node:22-bookworm-slim
# git is for `skills install` and `run --against`. It would refuse a mounted workspace that another user owns.
# bubblewrap is the sandbox of trials that run commands.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory /workspace \
  && install --directory --owner node --group node /data /workspace \
  && ln -s /app/dist/skillgauge.js /usr/local/bin/skillgauge
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/drizzle drizzle
COPY --from=build /app/skills skills
COPY --from=build /app/dist dist
COPY --from=build /app/.next .next

ENV NODE_ENV=production SKILLGAUGE_HOME=/data
USER node
WORKDIR /workspace
VOLUME /data
EXPOSE 4700 4701
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4702/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["skillgauge"]
CMD ["serve", "--host", "0.0.0.0", "--status-port", "4702"]
