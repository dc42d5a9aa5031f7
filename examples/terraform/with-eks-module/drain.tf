# Optional: lets the drain function into the cluster, for the setting drain.
# The entry grants nothing until kubernetes/rbac.yaml is applied there.

data "aws_cloudformation_stack" "nodetend" {
  count = var.drain_stack == null ? 0 : 1

  name = var.drain_stack
}

resource "aws_eks_access_entry" "drain" {
  count = var.drain_stack == null ? 0 : 1

  cluster_name      = module.eks.cluster_name
  principal_arn     = data.aws_cloudformation_stack.nodetend[0].outputs["DrainRoleArn"]
  kubernetes_groups = ["nodetend"]
}
