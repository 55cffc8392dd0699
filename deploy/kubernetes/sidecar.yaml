# The gate in the model's pod. The model listens on loopback, so the gate is the only way in.
apiVersion: v1
kind: ConfigMap
metadata:
  name: guarded-model-policy
data:
  policy.yaml: |
    extends: default
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: guarded-model
spec:
  replicas: 1
  strategy: # The old pod gives up its GPU first, or an update would wait for a second one.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: guarded-model}
  template:
    metadata:
      labels: {app: guarded-model}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/path: /gate/metrics
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      containers:
        - name: gate
          image: abstention-gate:0.1.0
          env:
            - {name: GATE_UPSTREAM, value: "http://127.0.0.1:8000"}
            - {name: GATE_POLICY, value: /etc/gate/policy.yaml}
            - {name: GATE_ALLOW_ROUTE, value: /metrics} # The model's own.
            - {name: GATE_LOG_MAX_BYTES, value: "1000000000"}
            # Kubernetes sets GATE_PORT to a URL if a Service is called gate.
            - {name: GATE_PORT, value: "8080"}
            - name: GATE_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: abstention-gate, key: admin-token, optional: true}
            - name: GATE_LOG_KEY
              valueFrom:
                secretKeyRef: {name: abstention-gate, key: log-key, optional: true}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /gate/ready, port: http}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /gate/ready, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /gate/health, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop: # Time for the Service to stop sending requests here.
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "2", memory: 3Gi}
            limits: {memory: 6Gi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            # Not with subPath, or a changed policy would never arrive.
            - {name: policy, mountPath: /etc/gate, readOnly: true}
            - {name: logs, mountPath: /var/log/gate}
            - {name: tmp, mountPath: /tmp}
        - name: model
          image: vllm/vllm-openai:v0.11.0
          args: [--model, HuggingFaceTB/SmolVLM-256M-Instruct, --host, 127.0.0.1, --port, "8000"]
          readinessProbe:
            httpGet: {path: /health, port: 8080} # Through the gate.
            timeoutSeconds: 5
          lifecycle:
            preStop: # It must outlast the gate's draining.
              exec: {command: [sleep, "40"]}
          resources:
            limits: {nvidia.com/gpu: 1}
          volumeMounts:
            - {name: shm, mountPath: /dev/shm} # PyTorch needs more than a container's 64 MB.
      volumes:
        - {name: policy, configMap: {name: guarded-model-policy}}
        - {name: logs, emptyDir: {sizeLimit: 2Gi}}
        - {name: tmp, emptyDir: {}}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: guarded-model
  annotations: # A pod's annotations can name only one path, and those name the gate's.
    prometheus.io/scrape: "true"
    prometheus.io/path: /metrics
    prometheus.io/port: "8080"
spec:
  selector: {app: guarded-model}
  ports:
    - {name: http, port: 80, targetPort: http}
