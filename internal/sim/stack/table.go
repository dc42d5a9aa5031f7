package stack

import (
	"errors"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

type keySchema []struct{ AttributeName, KeyType string }

func (l *loader) table(id string, properties any) (attributes, error) {
	var p struct {
		TableName              string
		AttributeDefinitions   []struct{ AttributeName, AttributeType string }
		KeySchema              keySchema
		GlobalSecondaryIndexes []struct {
			IndexName  string
			KeySchema  keySchema
			Projection struct{ ProjectionType string }
		}
		ResourcePolicy          struct{ PolicyDocument iam.ResourcePolicy }
		TimeToLiveSpecification struct {
			AttributeName string
			Enabled       scalar
		}

		BillingMode, SSESpecification, PointInTimeRecoverySpecification, DeletionProtectionEnabled, Tags ignored
	}
	if err := l.decode(properties, &p); err != nil {
		return nil, err
	}
	var defined []string
	for _, a := range p.AttributeDefinitions {
		defined = append(defined, a.AttributeName)
		if a.AttributeType != "S" {
			return nil, wire.Unimplemented("keys of type %q", a.AttributeType)
		}
	}
	if len(p.KeySchema) != 2 || p.KeySchema[0].KeyType != "HASH" || p.KeySchema[1].KeyType != "RANGE" {
		return nil, wire.Unimplemented("a key schema other than HASH and RANGE")
	}
	t := Table{
		Resource:     l.identify(id, p.TableName, "dynamodb", "table/"),
		PartitionKey: p.KeySchema[0].AttributeName,
		SortKey:      p.KeySchema[1].AttributeName,
		Policy:       p.ResourcePolicy.PolicyDocument,
	}
	keys := []string{t.PartitionKey, t.SortKey}
	for _, index := range p.GlobalSecondaryIndexes {
		if len(index.KeySchema) != 1 || index.KeySchema[0].KeyType != "HASH" || index.Projection.ProjectionType != "KEYS_ONLY" {
			return nil, wire.Unimplemented("an index that has a sort key, or holds more than keys")
		}
		t.Indexes = append(t.Indexes, Index{index.IndexName, index.KeySchema[0].AttributeName})
		keys = append(keys, index.KeySchema[0].AttributeName)
	}
	slices.Sort(keys)
	slices.Sort(defined)
	if !slices.Equal(slices.Compact(keys), defined) {
		return nil, errors.New("AttributeDefinitions must list the keys of the table and its indexes, and nothing else")
	}
	if p.TimeToLiveSpecification.Enabled == "true" {
		t.TimeToLive = p.TimeToLiveSpecification.AttributeName
	}
	l.stack.Tables = append(l.stack.Tables, t)
	return attributes{"Ref": t.Name, "Arn": t.ARN}, t.Policy.Validate()
}
