# Have your ingress controller pass answers unbuffered, wait 120 s for them, and accept bodies of 16 MB.
# List its addresses in GATEHOUSE_TRUSTED_PROXIES, so that sign-in is throttled by client.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gatehouse
spec:
  tls:
    - hosts: [gatehouse.example.com]
      secretName: gatehouse-tls
  rules:
    - host: gatehouse.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: gatehouse
                port:
                  name: http
