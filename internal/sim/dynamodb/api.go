package dynamodb

import (
	"net/http"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// target is the part of a request that names its table, by its name or its ARN.
type target struct{ TableName string }

// request is the input of a call on one table.
type request interface {
	// aim returns the table, and the index if the call names one.
	aim() (table, index string)
	// leadingKey returns the partition key that the call is confined to, or "".
	leadingKey(t *table) string
}

func (t target) aim() (table, index string) { return t.TableName, "" }
func (target) leadingKey(*table) string     { return "" }

// Name implements wire.Service.
func (*Service) Name() string { return "dynamodb" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	switch action := "dynamodb:" + wire.Target(r); action {
	case "dynamodb:DescribeTable":
		return decode(s, r, body, (*Service).describeTable)
	case "dynamodb:GetItem":
		return decode(s, r, body, (*Service).getItem)
	case "dynamodb:Query":
		return decode(s, r, body, (*Service).query)
	case "dynamodb:Scan":
		return decode(s, r, body, (*Service).scan)
	case put, update, remove:
		return decode(s, r, body, func(owner *Service, _ wire.Caller, in *writeInput) (any, error) { return owner.write(action, in) })
	case "dynamodb:TransactWriteItems":
		call, err := wire.JSONCall(wire.JSON10, action, body, nil, s.transactWriteItems)
		if err == nil {
			call.Needs, err = s.needs(call.Input.(*transactInput).TransactItems)
		}
		return call, err
	default:
		return nil, wire.Unimplemented("%s", action)
	}
}

// decode reads a call on one table, and hands it to the service that has the table.
func decode[In any, P interface {
	*In
	request
}](s *Service, r *http.Request, body []byte, do func(*Service, wire.Caller, P) (any, error)) (*wire.Call, error) {
	var owner *Service
	call, err := wire.JSONCall(wire.JSON10, "dynamodb:"+wire.Target(r), body, nil, func(by wire.Caller, in *In) (any, error) {
		name, _ := P(in).aim()
		if err := s.checkRegion(name, wire.RegionOf(r)); err != nil {
			return nil, err
		}
		return do(owner, by, in)
	})
	if err != nil {
		return nil, err
	}
	in := P(call.Input.(*In))
	name, index := in.aim()
	owner, call.Resources = s, []string{s.arn(name)}
	if s.Remote != nil && s.homeOf(name) == s.Remote.Home {
		owner, call.Unreachable = s.Remote, s.RemoteDown
	}
	if index != "" {
		call.Resources[0] += "/index/" + index
	}
	s.guard(call, owner, in)
	return call, nil
}

// guard tells IAM the call's partition key, and gives a table that has a policy, or is another account's, its say in a call.
func (s *Service) guard(call *wire.Call, owner *Service, in request) {
	name, _ := in.aim()
	account := s.homeOf(name).Account
	t, err := owner.table(name)
	if err != nil {
		t = &table{} // AWS does not tell another account that a table is missing
	}
	call.Conditions = conditionsOf(in, t)
	if account == s.Home.Account && t.Policy.Statement == nil {
		return
	}
	call.Objection = func(caller string, p wire.Permission) string { return t.Policy.Objection(account, caller, p) }
}

func conditionsOf(in request, t *table) map[string][]string {
	key := in.leadingKey(t)
	if key == "" {
		return nil
	}
	return map[string][]string{"dynamodb:LeadingKeys": {key}}
}

func isARN(name string) bool { return strings.HasPrefix(name, "arn:") }

func (s *Service) arn(name string) string {
	if isARN(name) {
		return name
	}
	return s.Home.ARN("dynamodb", "table/"+name)
}

func (s *Service) homeOf(name string) wire.Home {
	if fields := strings.Split(name, ":"); isARN(name) && len(fields) > 4 {
		return wire.Home{Region: fields[3], Account: fields[4]}
	}
	return s.Home
}

// checkRegion refuses a call that went to a Region other than its table's. Without a Remote, every Region is the table's.
func (s *Service) checkRegion(name, region string) error {
	switch {
	case s.Remote == nil || region == s.homeOf(name).Region:
		return nil
	case isARN(name):
		return invalid("Invalid AWS region in '%s'", name)
	default:
		return errNoTable(name)
	}
}
