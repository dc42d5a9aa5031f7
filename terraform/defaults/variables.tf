variable "cluster" {
  description = "The cluster's name. Unset, the defaults are for every cluster in the account and region."
  type        = string
  default     = null

  validation {
    condition     = var.cluster != ""
    error_message = "cluster must not be empty. Leave it unset to write the defaults of every cluster."
  }
}

variable "settings" {
  description = "Settings by name, such as { release = \"latest\" }."
  type        = map(string)

  validation {
    condition     = length(setintersection(keys(var.settings), ["min", "desired", "max", "image", "instance-type", "asg"])) == 0
    error_message = "min, desired, max, image, instance-type and asg belong to one group, and can't be defaults."
  }
}

variable "root" {
  description = "The stack's Root parameter."
  type        = string
  default     = "/nodetend"
}
