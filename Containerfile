FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir "/src[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/pbem /opt/pbem
RUN useradd --system --uid 900 --home-dir /data pbem && install -d -o pbem -m 700 /data
ENV PATH=/opt/pbem/bin:$PATH PBEM_HOME=/data PBEM_WEB_URL=http://0.0.0.0:8000
USER pbem
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=1m --start-period=30s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["pbem"]
CMD ["serve"]
