# The gate in front of Ollama. The model has no published port, so nothing goes round the gate.
name: abstention-gate

services:
  gate:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: abstention-gate:0.1.0
    environment:
      GATE_UPSTREAM: http://model:11434
      GATE_POLICY: /etc/gate/policy.yaml
      GATE_LOG_MAX_DAYS: "90"
      GATE_ADMIN_TOKEN: ${GATE_ADMIN_TOKEN:-}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      # The folder, since an editor replaces the file, and a mounted file would stay the old one.
      - ./policy:/etc/gate:ro
      - logs:/var/log/gate
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped
    depends_on: [model]

  model:
    image: ollama/ollama
    volumes:
      - models:/root/.ollama
    restart: unless-stopped

volumes:
  logs:
  models:
