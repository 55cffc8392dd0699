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
    depends_on:
      pull: {condition: service_completed_successfully}

  model:
    image: &ollama ollama/ollama:0.12.3
    volumes:
      - models:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      retries: 12
    restart: unless-stopped

  # The gate keeps /api/pull closed. For one more model: MODEL=NAME docker compose run --rm pull
  pull:
    image: *ollama
    environment:
      OLLAMA_HOST: model:11434
      MODEL: ${MODEL:-gemma3:4b}
    # A model that is there already needs no network.
    entrypoint: [sh, -c, 'ollama show "$$MODEL" >/dev/null 2>&1 || ollama pull "$$MODEL"']
    depends_on:
      model: {condition: service_healthy}

volumes:
  logs:
  models:
