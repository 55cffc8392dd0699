# From the repository's root: docker build --file deploy/Dockerfile --tag abstention-gate:0.1.0 .
FROM python:3.11-slim AS build
COPY . /source
ENV PATH=/opt/gate/bin:$PATH
RUN python -m venv /opt/gate \
    && pip install --no-cache-dir --constraint /source/constraints.txt "/source[bedrock,heic,ocr,otel,s3]" \
    && gate models pull --cache-dir /opt/encoders \
    && chmod -R a+rX /opt/encoders

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home gate && install -d -o gate /var/log/gate
COPY --from=build /opt/encoders /opt/encoders
COPY --from=build /opt/gate /opt/gate
ENV PATH=/opt/gate/bin:$PATH \
    HF_HUB_OFFLINE=1 \
    GATE_CACHE_DIR=/opt/encoders \
    GATE_HOST=0.0.0.0 \
    GATE_LOG_DIR=/var/log/gate
USER 10001
VOLUME /var/log/gate
EXPOSE 8080
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/gate/ready')"]
ENTRYPOINT ["gate"]
CMD ["serve"]
