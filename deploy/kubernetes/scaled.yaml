# Replicas of the gate in front of a Service called model, whose pods have the label app: model.
apiVersion: v1
kind: ConfigMap
metadata:
  name: abstention-gate-policy
data:
  policy.yaml: |
    extends: default
---
# Give it the right to write to the log's archive, in your cloud's way.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: abstention-gate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: abstention-gate
spec:
  selector:
    matchLabels: {app: abstention-gate}
  template:
    metadata:
      labels: {app: abstention-gate}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/path: /gate/metrics
        prometheus.io/port: "8080"
    spec:
      serviceAccountName: abstention-gate
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      containers:
        - name: gate
          image: abstention-gate:0.1.0
          env:
            - {name: GATE_UPSTREAM, value: "http://model:8000"}
            - {name: GATE_POLICY, value: /etc/gate/policy.yaml}
            - {name: GATE_LOG_MAX_BYTES, value: "1000000000"}
            # Kubernetes sets GATE_PORT to a URL if a Service is called gate.
            - {name: GATE_PORT, value: "8080"}
            - name: GATE_ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: abstention-gate, key: admin-token, optional: true}
            # A pod's log goes with the pod, so it is copied here. One key for all the replicas
            # lets you find a user's rows in every file.
            - {name: GATE_LOG_ARCHIVE, value: "s3://your-bucket/gate"}
            - name: GATE_LOG_KEY
              valueFrom:
                secretKeyRef: {name: abstention-gate, key: log-key}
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
      volumes:
        - {name: policy, configMap: {name: abstention-gate-policy}}
        - {name: logs, emptyDir: {sizeLimit: 2Gi}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: abstention-gate
spec:
  selector: {app: abstention-gate}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: abstention-gate
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: abstention-gate}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: abstention-gate
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: abstention-gate}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: model-only-through-the-gate
spec:
  podSelector:
    matchLabels: {app: model}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: abstention-gate}
        # The model serves its metrics on the same port, so these pods could also query it.
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
          podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
