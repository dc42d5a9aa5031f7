# A service's pod on EKS, with a proxy beside it. The benchmark adds its name, owner, node, more variables and managedFields.
# APP stands for the workload's name, and each HEX for 64 digits that differ from pod to pod.
metadata:
  creationTimestamp: "2026-01-05T09:00:00Z"
  labels:
    app.kubernetes.io/name: APP
    app.kubernetes.io/instance: APP-production
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/version: 4.18.2
    helm.sh/chart: service-2.7.0
    pod-template-hash: 7c9d5b6f48
    topology.kubernetes.io/zone: us-east-1a
  annotations:
    checksum/config: HEX
    kubectl.kubernetes.io/restartedAt: "2026-01-05T08:59:57Z"
    prometheus.io/port: "9090"
    prometheus.io/scrape: "true"
spec:
  serviceAccountName: APP
  schedulerName: default-scheduler
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  securityContext: {runAsNonRoot: true, fsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
  nodeSelector: {kubernetes.io/os: linux}
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}]
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: ScheduleAnyway
      labelSelector: {matchLabels: {app.kubernetes.io/name: APP}}
  containers:
    - name: main
      image: 111122223333.dkr.ecr.us-east-1.amazonaws.com/APP:4.18.2
      imagePullPolicy: IfNotPresent
      args: [serve, --config=/etc/APP/config.yaml]
      ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090, protocol: TCP}]
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: DATABASE_PASSWORD, valueFrom: {secretKeyRef: {name: APP-database, key: password}}}
        - {name: AWS_ROLE_ARN, value: "arn:aws:iam::111122223333:role/APP"}
        - {name: AWS_WEB_IDENTITY_TOKEN_FILE, value: /var/run/secrets/eks.amazonaws.com/serviceaccount/token}
      resources: &resources {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 512Mi}}
      livenessProbe: &probe
        {httpGet: {path: /healthz, port: http, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
      readinessProbe: *probe
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts: &mounts
        - {name: config, mountPath: /etc/APP, readOnly: true}
        - {name: kube-api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
        - {name: aws-iam-token, mountPath: /var/run/secrets/eks.amazonaws.com/serviceaccount, readOnly: true}
    - name: proxy
      image: 111122223333.dkr.ecr.us-east-1.amazonaws.com/proxy:1.31.0
      imagePullPolicy: IfNotPresent
      resources: *resources
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts: *mounts
  volumes:
    - {name: config, configMap: {name: APP, defaultMode: 420}}
    - name: aws-iam-token
      projected: {defaultMode: 420, sources: [{serviceAccountToken: {audience: sts.amazonaws.com, expirationSeconds: 86400, path: token}}]}
    - name: kube-api-access
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {expirationSeconds: 3607, path: token}
          - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
status:
  phase: Running
  qosClass: Burstable
  hostIP: 10.0.17.4
  podIP: 10.0.21.133
  startTime: "2026-01-05T09:00:00Z"
  conditions:
    - {type: PodReadyToStartContainers, status: "True", lastTransitionTime: "2026-01-05T09:00:04Z"}
    - {type: Initialized, status: "True", lastTransitionTime: "2026-01-05T09:00:00Z"}
    - {type: Ready, status: "True", lastTransitionTime: "2026-01-05T09:00:21Z"}
    - {type: ContainersReady, status: "True", lastTransitionTime: "2026-01-05T09:00:21Z"}
    - {type: PodScheduled, status: "True", lastTransitionTime: "2026-01-05T09:00:00Z"}
  containerStatuses:
    - &running
      name: main
      ready: true
      started: true
      containerID: containerd://HEX
      image: 111122223333.dkr.ecr.us-east-1.amazonaws.com/APP:4.18.2
      imageID: 111122223333.dkr.ecr.us-east-1.amazonaws.com/APP@sha256:HEX
      state: {running: {startedAt: "2026-01-05T09:00:04Z"}}
      resources: *resources
      allocatedResources: {cpu: 100m, memory: 256Mi}
      volumeMounts: *mounts
    - {<<: *running, name: proxy, containerID: "containerd://HEX"}
