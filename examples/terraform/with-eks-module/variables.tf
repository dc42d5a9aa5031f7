variable "cluster" {
  description = "The cluster's name."
  type        = string
  default     = "prod"
}

variable "vpc_id" {
  description = "The cluster's VPC."
  type        = string
}

variable "subnet_ids" {
  description = "The subnets of the cluster and its nodes."
  type        = list(string)
}

variable "drain_stack" {
  description = "The name of the nodetend stack whose drain function may enter the cluster. Unset, none may."
  type        = string
  default     = null
}
