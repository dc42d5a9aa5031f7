# Takes the place of terraform-aws-modules/kms inside the real EKS module, which the test tells to create no key.

output "key_arn" { value = null }
output "key_id" { value = null }
output "key_policy" { value = null }
