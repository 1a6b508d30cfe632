# Untried: this has not been built with a Docker engine. See docs/operations.md.
FROM python:3.11-slim AS build
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN python -m venv /opt/sayso && /opt/sayso/bin/pip install --no-cache-dir '/source[postgres,redis,model]'

FROM python:3.11-slim
COPY --from=build /opt/sayso /opt/sayso
RUN useradd --uid 10001 --create-home sayso && install -d -o sayso -m 700 /home/sayso/.sayso
ENV PATH=/opt/sayso/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
# The default --data is .sayso in the working folder, so every command finds the volume.
WORKDIR /home/sayso
VOLUME /home/sayso/.sayso
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["sayso"]
CMD ["serve", "example:salon", "--host", "0.0.0.0"]
