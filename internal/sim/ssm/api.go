package ssm

import (
	"net/http"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Name implements wire.Service.
func (*Service) Name() string { return "ssm" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	switch action := "ssm:" + wire.Target(r); action {
	case "ssm:PutParameter":
		return call(action, body, s.putParameter, func(in *putInput) []string { return s.arns(in.Name) })
	case "ssm:DeleteParameter":
		return call(action, body, s.deleteParameter, func(in *deleteInput) []string { return s.arns(in.Name) })
	case "ssm:DeleteParameters":
		return call(action, body, s.deleteParameters, func(in *deleteManyInput) []string { return s.arns(in.Names...) })
	case "ssm:GetParameter":
		return call(action, body, s.getParameter, func(in *getInput) []string { return s.arns(in.Name) })
	case "ssm:GetParameters":
		return call(action, body, s.getParameters, func(in *getManyInput) []string { return s.arns(in.Names...) })
	case "ssm:GetParametersByPath":
		return call(action, body, s.getParametersByPath, func(in *byPathInput) []string { return s.arns(in.Path) })
	case "ssm:GetParameterHistory":
		return call(action, body, s.getParameterHistory, func(in *historyInput) []string { return s.arns(in.Name) })
	case "ssm:DescribeParameters":
		return call(action, body, s.describeParameters, nil)
	case "ssm:AddTagsToResource", "ssm:RemoveTagsFromResource":
		return call(action, body, s.changeTags, s.tagged)
	case "ssm:ListTagsForResource":
		return call(action, body, s.listTags, s.tagged)
	default:
		return nil, wire.Unimplemented("%s", action)
	}
}

func call[In any](action string, body []byte, do func(wire.Caller, *In) (any, error), resources func(*In) []string) (*wire.Call, error) {
	return wire.JSONCall(wire.JSON11, action, body, resources, do)
}

func (s *Service) arns(names ...string) []string {
	found := make([]string, len(names))
	for i, name := range names {
		name, _, _ = strings.Cut(key(name), ":")
		found[i] = arn(s.network.Home, name)
	}
	return found
}

func invalid(format string, args ...any) error {
	return wire.Errorf("ValidationException", format, args...)
}

func checkBatch(names []string) error {
	const most = 10
	if len(names) < 1 || len(names) > most {
		return invalid("Value at 'names' failed to satisfy constraint: Member must have length between 1 and %d", most)
	}
	return nil
}
