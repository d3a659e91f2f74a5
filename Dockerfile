FROM python:3.11-slim-bookworm

ENV PYTHONUNBUFFERED=1 \
    ECOAGENT_DATA_DIR=/data/ecoagent \
    HF_HOME=/data/models \
    ECOAGENT_HOST=0.0.0.0 \
    ECOAGENT_ADB=host.docker.internal:5037

WORKDIR /opt/ecoagent
COPY requirements.txt .
# For an NVIDIA GPU, build with --build-arg TORCH=cuda. That build is also taken if the CPU build cannot be had.
ARG TORCH=cpu
RUN if [ "$TORCH" = cpu ]; then \
        pip install --no-cache-dir --no-deps --index-url https://download.pytorch.org/whl/cpu -c requirements.txt torch \
        || echo "PyTorch's CPU build could not be had."; \
    fi \
    && pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 1000 ecoagent \
    && install -d -o ecoagent -g ecoagent -m 700 /data

USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 7860
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:7860/healthz', timeout=5)"]
ENTRYPOINT ["ecoagent"]
CMD ["console", "--no-browser"]
