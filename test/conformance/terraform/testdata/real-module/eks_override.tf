# Turns off the parts of the real EKS module that neither moto nor the simulator can play.

module "eks" {
  vpc_id                  = data.aws_vpc.default.id
  addons                  = null
  enable_irsa             = false # It would fetch the issuer's certificate.
  create_kms_key          = false
  encryption_config       = null
  service_ipv4_cidr       = "172.20.0.0/16"
  dataplane_wait_duration = "0s"

  eks_managed_node_groups = {
    web   = merge(local.no_template, { instance_types = ["m7i.large"] }, module.web.node_group)
    batch = merge(local.no_template, { instance_types = ["c7i.xlarge"] }, module.batch.node_group)
  }
}
