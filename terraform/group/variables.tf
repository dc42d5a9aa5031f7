variable "cluster" {
  description = "The cluster's name."
  type        = string
}

variable "name" {
  description = "The node group's name, or the value of its nodetend:name tag."
  type        = string
}

variable "min" {
  description = "The fewest nodes. Unset, the group keeps the min that it has."
  type        = number
  default     = null
}

variable "max" {
  description = "The most nodes. Unset, the group keeps the max that it has."
  type        = number
  default     = null
}

variable "desired" {
  description = "A number of nodes, or =N for exactly that many, applied once for each change. Unset, the autoscaler decides."
  type        = string
  default     = null

  validation {
    condition     = var.desired == null || can(regex("^=?[0-9]+$", var.desired))
    error_message = "desired must be a whole number, or one after an equals sign, such as \"=6\"."
  }
}

variable "settings" {
  description = "Other settings by name, such as { release = \"latest\" }."
  type        = map(string)
  default     = {}

  validation {
    condition     = length(setintersection(keys(var.settings), ["min", "desired", "max"])) == 0
    error_message = "min, desired and max are inputs of their own."
  }
}

variable "root" {
  description = "The stack's Root parameter."
  type        = string
  default     = "/nodetend"
}

variable "wait_for" {
  description = "Any attribute of the node group, such as its ARN. The parameters are written after Terraform has created or changed it."
  type        = any
  default     = null
}

variable "live_sizes" {
  description = "Whether node_group gives the min and max that the group has now. With false, the module reads nothing from EKS."
  type        = bool
  default     = true
}

variable "ignore_version" {
  description = "Whether Terraform leaves the group's Kubernetes version to nodetend. Unset, it does if settings turns kubernetes on."
  type        = bool
  default     = null
}

variable "ignore_image" {
  description = "Whether Terraform leaves the group's custom AMI to nodetend. Unset, it does if settings has image-source or image."
  type        = bool
  default     = null
}
