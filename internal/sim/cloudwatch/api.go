package cloudwatch

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	defaultPage = 50
	largestPage = 100
	mostNames   = 100
)

// request holds the members of both operations.
type request struct {
	names, types                      []string
	name, prefix, state, item, scanBy string
	start, end                        time.Time
	limit                             int
	token                             string
}

// Name implements wire.Service.
func (*Service) Name() string { return "monitoring" }

// Decode implements wire.Service.
func (s *Service) Decode(r *http.Request, body []byte) (*wire.Call, error) {
	if r.Header.Get("Smithy-Protocol") != protocolName {
		return nil, wire.Unimplemented("CloudWatch in any protocol but %s", protocolName)
	}
	in := &request{limit: defaultPage, end: s.now()}
	call := &wire.Call{Action: "cloudwatch:" + path.Base(r.URL.Path), Input: in, Protocol: rpcV2{}}
	members := map[string]any{"AlarmTypes": &in.types, "MaxRecords": &in.limit, "NextToken": &in.token}
	switch call.Action {
	case "cloudwatch:DescribeAlarms":
		maps.Copy(members, map[string]any{"AlarmNames": &in.names, "AlarmNamePrefix": &in.prefix, "StateValue": &in.state})
		call.Do = func(wire.Caller) (any, error) { return s.describeAlarms(in) }
	case "cloudwatch:DescribeAlarmHistory":
		maps.Copy(members, map[string]any{
			"AlarmName": &in.name, "HistoryItemType": &in.item, "ScanBy": &in.scanBy, "StartDate": &in.start, "EndDate": &in.end,
		})
		call.Do = func(wire.Caller) (any, error) { return s.describeHistory(in) }
	case "cloudwatch:GetMetricData":
		return call, s.decodeUsage(call, body)
	default:
		return nil, wire.Unimplemented("%s", call.Action)
	}
	if err := decode(body, members); err != nil {
		return nil, fmt.Errorf("%s: %w", call.Action, err)
	}
	if in.name != "" {
		in.names = []string{in.name}
	}
	// AWS gives composite alarms only to a permission on "*".
	if !in.wants(Composite) {
		for _, name := range in.names {
			call.Resources = append(call.Resources, s.alarmARN(name))
		}
	}
	return call, nil
}

// wants reports whether the request asks for alarms of a type. Without
// AlarmTypes it asks for metric alarms alone, even if it names a composite one.
func (in *request) wants(kind Type) bool {
	return slices.Contains(in.types, string(kind)) || len(in.types) == 0 && kind == Metric
}

func (in *request) covers(a *alarm) bool {
	return in.wants(a.kind) && strings.HasPrefix(a.name, in.prefix) && (len(in.names) == 0 || slices.Contains(in.names, a.name))
}

func (s *Service) describeAlarms(in *request) (any, error) {
	switch {
	case len(in.names) > mostNames:
		return nil, wire.Errorf("ValidationError", "AlarmNames must have length less than or equal to %d", mostNames)
	case len(in.names) > 0 && in.prefix != "":
		return nil, wire.Errorf("InvalidParameterCombination", "AlarmNames and AlarmNamePrefix are mutually exclusive")
	}
	var alarms []*alarm
	for _, a := range s.alarms {
		if in.covers(a) && (in.state == "" || in.state == string(a.state)) {
			alarms = append(alarms, a)
		}
	}
	slices.SortFunc(alarms, func(a, b *alarm) int { return strings.Compare(a.name, b.name) })
	alarms, out, err := page(s, in, alarms)
	if err != nil {
		return nil, err
	}
	lists := map[Type]cbor.List{}
	for _, a := range alarms {
		described := cbor.Map{
			"AlarmName":                  cbor.String(a.name),
			"AlarmArn":                   cbor.String(s.alarmARN(a.name)),
			"StateValue":                 cbor.String(a.state),
			"StateReason":                cbor.String("Set by the scenario"),
			"StateUpdatedTimestamp":      timestamp(a.since),
			"StateTransitionedTimestamp": timestamp(a.since),
		}
		if a.evaluation != "" {
			described["EvaluationState"] = cbor.String(a.evaluation)
		}
		if a.evaluated.After(a.since) {
			described["StateUpdatedTimestamp"] = timestamp(a.evaluated)
		}
		lists[a.kind] = append(lists[a.kind], described)
	}
	out["MetricAlarms"], out["CompositeAlarms"], out["LogAlarms"] = lists[Metric], lists[Composite], lists[Log]
	return out, nil
}

func (s *Service) describeHistory(in *request) (any, error) {
	var changes []transition
	for _, t := range s.history {
		inRange := !t.at.Before(in.start) && !t.at.After(in.end) && s.now().Sub(t.at) < historyLifetime
		if inRange && in.covers(t.alarm) && (in.item == "" || in.item == "StateUpdate") {
			changes = append(changes, t)
		}
	}
	if in.scanBy != "TimestampAscending" {
		slices.Reverse(changes)
	}
	changes, out, err := page(s, in, changes)
	if err != nil {
		return nil, err
	}
	var items cbor.List
	for _, t := range changes {
		items = append(items, cbor.Map{
			"AlarmName":       cbor.String(t.alarm.name),
			"AlarmType":       cbor.String(t.alarm.kind),
			"Timestamp":       timestamp(t.at),
			"HistoryItemType": cbor.String("StateUpdate"),
			"HistorySummary":  cbor.String(fmt.Sprintf("Alarm updated from %s to %s", t.from, t.to)),
			"HistoryData":     cbor.String(fmt.Sprintf(`{"version":"1.0","oldState":{"stateValue":%q},"newState":{"stateValue":%q}}`, t.from, t.to)),
		})
	}
	out["AlarmHistoryItems"] = items
	return out, nil
}

// page returns one page of items, and an answer that holds the next token.
func page[T any](s *Service, in *request, items []T) ([]T, cbor.Map, error) {
	if in.limit < 1 || in.limit > largestPage {
		return nil, nil, wire.Errorf("ValidationError", "MaxRecords must be between 1 and %d", largestPage)
	}
	items, next, ok := wire.Page(s.network, items, in.token, in.limit)
	if !ok {
		return nil, nil, wire.Errorf("InvalidNextToken", "The next token is not valid")
	}
	out := cbor.Map{}
	if next != "" {
		out["NextToken"] = cbor.String(next)
	}
	return items, out, nil
}

func (s *Service) alarmARN(name string) string {
	return s.network.Home.ARN("cloudwatch", "alarm:"+name)
}
