package paramwrite

import "fmt"

// standardLimit is how many parameters the standard tier holds in an account and Region. It can't be raised.
// https://docs.aws.amazon.com/systems-manager/latest/userguide/parameter-store-advanced-parameters.html
const standardLimit = 10_000

// LimitRemedy makes Parameter Store take parameters past that limit, as advanced ones, which are charged for.
const LimitRemedy = "aws ssm update-service-setting --setting-id /ssm/parameter-store/default-parameter-tier " +
	"--setting-value Intelligent-Tiering"

// NearLimit warns of a count of parameters that leaves little room, or is empty. Other people's count towards the limit too.
func NearLimit(count int) string {
	if count < standardLimit*8/10 {
		return ""
	}
	return fmt.Sprintf("nodetend's settings come to %d parameters, and the standard tier holds %d in a Region. "+
		"Past that no new setting can be written, not even a pause, unless the account's default tier has been changed.", count, standardLimit)
}
