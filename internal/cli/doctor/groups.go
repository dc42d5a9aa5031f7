package doctor

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/release"
)

func (e *exam) health(context.Context) ([]Finding, error) {
	var findings []Finding
	for _, s := range e.subjects {
		if live, _ := s.Subject(); live.Trouble() != "" {
			findings = append(findings, found(Problem, "%v needs attention: %s.", s.Ref, live.Trouble()).fix("%s", live.Remedy()))
		}
	}
	return orElse(findings, "EKS reports no issue with any group."), nil
}

func (e *exam) amiTypes(context.Context) ([]Finding, error) {
	var findings []Finding
	for _, s := range e.subjects {
		if live, _ := s.Subject(); release.ChannelOf(live.Nodegroup).EndOfLife() {
			findings = append(findings, found(Problem, "%v runs %s, for which AWS publishes no more releases.", s.Ref, live.Nodegroup.AMIType).
				fix("move its pods to a new node group with AL2023 or Bottlerocket; EKS can't change a group's AMI type"))
		}
	}
	return orElse(findings, "None has reached its end of life."), nil
}
