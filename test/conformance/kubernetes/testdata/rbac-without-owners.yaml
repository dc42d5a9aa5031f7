# All that nodetend's drain function may do in a cluster. Apply this, and give the
# function's IAM role an access entry with the Kubernetes group "nodetend".
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodetend
rules:
  # Find the node of each instance, cordon it, take it out of its load balancers, and undo both.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, patch]
  # See what runs on the nodes, and how much room is left.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # Evict. There is no right to delete a pod, so there is no way round a budget.
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # Name the budgets that hold a drain up.
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nodetend
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nodetend
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: nodetend
