# Stands in for terraform-aws-modules/eks, which can't be fetched offline. It takes the
# arguments that the recipe gives, and shows what reaches the node groups.

variable "name" { type = string }
variable "kubernetes_version" { type = string }
variable "vpc_id" { type = string }
variable "subnet_ids" { type = list(string) }
variable "addons" { type = map(object({ before_compute = optional(bool) })) }

variable "eks_managed_node_groups" {
  type = map(object({
    instance_types                 = list(string)
    min_size                       = number
    desired_size                   = number
    max_size                       = number
    use_latest_ami_release_version = bool
    tags                           = map(string)
  }))
}

output "cluster_name" { value = var.name }
output "groups" { value = var.eks_managed_node_groups }
