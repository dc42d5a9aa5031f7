package cloudwatch

import (
	"fmt"
	"maps"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// decodeUsage implements one use of GetMetricData: EC2's vCPU usage, and an expression that takes it from its quota.
func (s *Service) decodeUsage(call *wire.Call, body []byte) error {
	var queries cbor.List
	var start, end time.Time
	var scanBy string
	members := map[string]any{"MetricDataQueries": &queries, "StartTime": &start, "EndTime": &end, "ScanBy": &scanBy}
	if err := decode(body, members); err != nil {
		return fmt.Errorf("%s: %w", call.Action, err)
	}
	unknown := wire.Unimplemented("any metric but what is left of a vCPU quota")
	if len(queries) != 2 || s.VCPUs == nil {
		return unknown
	}
	metric, id := member(queries[0], "MetricStat", "Metric"), member(queries[0], "Id")
	asked := map[string]string{"Namespace": text(metric, "Namespace"), "MetricName": text(metric, "MetricName")}
	dimensions, _ := member(metric, "Dimensions").(cbor.List)
	for _, dimension := range dimensions {
		asked[text(dimension, "Name")] = text(dimension, "Value")
	}
	usage := map[string]string{
		"Namespace": "AWS/Usage", "MetricName": "ResourceCount",
		"Service": "EC2", "Type": "Resource", "Resource": "vCPU", "Class": asked["Class"],
	}
	if !maps.Equal(asked, usage) || text(queries[1], "Expression") != fmt.Sprintf("SERVICE_QUOTA(%s) - %[1]s", id) {
		return unknown
	}
	call.Do = func(wire.Caller) (any, error) {
		used, quota, err := s.VCPUs(asked["Class"])
		result := cbor.Map{"Id": member(queries[1], "Id"), "StatusCode": cbor.String("Complete")}
		if used > 0 {
			result["Timestamps"], result["Values"] = cbor.List{timestamp(end.Truncate(time.Minute))}, cbor.List{cbor.Float64(quota - used)}
		}
		return cbor.Map{"MetricDataResults": cbor.List{result}}, err
	}
	return nil
}

func member(value cbor.Value, path ...string) cbor.Value {
	for _, name := range path {
		document, _ := value.(cbor.Map)
		value = document[name]
	}
	return value
}

func text(value cbor.Value, name string) string {
	s, _ := member(value, name).(cbor.String)
	return string(s)
}
