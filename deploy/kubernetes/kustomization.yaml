# Set your image and address here and in ingress.yaml, create the secret, then apply:
#   kubectl create secret generic gatehouse --from-literal=DATABASE_URL=... \
#     --from-literal=GATEHOUSE_SECRET="$(openssl rand -hex 32)"
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
  - ingress.yaml
images:
  - name: gatehouse-server
    newName: registry.example.com/gatehouse-server
    newTag: 0.1.0
configMapGenerator:
  - name: gatehouse
    literals:
      - GATEHOUSE_PUBLIC_URL=https://gatehouse.example.com
labels:
  - pairs:
      app.kubernetes.io/name: gatehouse
    includeSelectors: true
