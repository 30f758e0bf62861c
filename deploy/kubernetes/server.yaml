apiVersion: apps/v1
kind: Deployment
metadata:
  name: gatehouse
spec:
  replicas: 2
  template:
    spec:
      automountServiceAccountToken: false
      # The service would otherwise add variables that begin with GATEHOUSE_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: gatehouse-server
          ports:
            - name: http
              containerPort: 3000
          envFrom:
            - configMapRef:
                name: gatehouse
          # Named one by one, so that a pod lacking either fails instead of making a database or secret of its own.
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: gatehouse, key: DATABASE_URL }
            - name: GATEHOUSE_SECRET
              valueFrom:
                secretKeyRef: { name: gatehouse, key: GATEHOUSE_SECRET }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Keeps serving until the load balancer has noticed that the pod is going.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: gatehouse
spec:
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gatehouse
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: gatehouse
