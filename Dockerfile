# Untested: see docs/deployment.md.
FROM python:3.14-slim AS build
COPY . /source
RUN python -m venv /opt/sentinel \
    && /opt/sentinel/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[cluster,postgres]"

FROM python:3.14-slim
COPY --from=build /opt/sentinel /opt/sentinel
COPY deploy/config.yaml /etc/sentinel/config.yaml
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /tmp sentinel \
    && install -d -m 0700 -o sentinel -g sentinel /data /cache
ENV PATH=/opt/sentinel/bin:$PATH SENTINEL_DATA=/data XDG_CACHE_HOME=/cache PYTHONUNBUFFERED=1
USER 10001:10001
# Every command finds config.yaml here.
WORKDIR /etc/sentinel
VOLUME ["/data", "/cache"]
EXPOSE 8470
ENTRYPOINT ["sentinel"]
CMD ["serve"]
