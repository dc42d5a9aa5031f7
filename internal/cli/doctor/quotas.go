package doctor

import (
	"context"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
)

// quotas tells only of those that are nearly used up.
func (e *checker) quotas(ctx context.Context) ([]Finding, error) {
	findings := judgeParameters(len(e.view.Parameters()))
	used, most, err := e.ASG.Quota(ctx)
	switch {
	case err != nil:
		// Nothing is known to be wrong, so this must not fail a pipeline that lacks the right.
		findings = append(findings, found(Note, "Could not read the quota of Auto Scaling groups: %v.", account.Explain(err)))
	case used >= most*9/10:
		findings = append(findings,
			found(Note, "The Region has %d of the %d Auto Scaling groups that it may. "+
				"Each node group needs one, and a replacement another.", used, most).
				fix("raise Auto Scaling groups per region in Service Quotas"))
	}
	return findings, nil
}

func judgeParameters(count int) []Finding {
	warning := paramwrite.NearLimit(count)
	if warning == "" {
		return nil
	}
	return []Finding{found(Note, "%s", warning).fix(paramwrite.LimitRemedy)}
}
