package dynamodb

import (
	"net/http"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// target is the part of a request that names its table.
type target struct{ TableName string }

func (t target) resources() []string { return []string{wire.ARN("dynamodb", "table/"+t.TableName)} }

// Name implements wire.Service.
func (*Service) Name() string { return "dynamodb" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	switch action := "dynamodb:" + wire.Target(r); action {
	case "dynamodb:DescribeTable":
		return wire.JSONCall(wire.JSON10, action, body, (*describeInput).resources, s.describeTable)
	case "dynamodb:GetItem":
		return wire.JSONCall(wire.JSON10, action, body, (*getInput).resources, s.getItem)
	case "dynamodb:Query":
		return wire.JSONCall(wire.JSON10, action, body, (*queryInput).resources, s.query)
	case put, update, remove:
		write := func(_ wire.Caller, in *writeInput) (any, error) { return s.write(action, in) }
		return wire.JSONCall(wire.JSON10, action, body, (*writeInput).resources, write)
	case "dynamodb:TransactWriteItems":
		call, err := wire.JSONCall(wire.JSON10, action, body, nil, s.transactWriteItems)
		if err == nil {
			call.Needs = call.Input.(*transactInput).TransactItems.needs()
		}
		return call, err
	default:
		return nil, wire.Unimplemented("%s", action)
	}
}
