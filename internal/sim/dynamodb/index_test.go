package dynamodb_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	ddb "github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// indexed has five items, of which a, b and c are in the index under "live". It names the table by its ARN.
func indexed(t *testing.T) (fixture, *string) {
	t.Helper()
	f, arn := setUp(t), new(wire.ARN("dynamodb", "table/hub"))
	f.service.CreateTable(stack.Table{
		Resource: stack.Resource{Name: "hub"}, PartitionKey: "pk", SortKey: "sk",
		Indexes: []stack.Index{{Name: "sites", PartitionKey: "site"}},
	})
	for _, row := range [][3]string{
		{"1", "a", "live"}, {"1", "b", "live"}, {"2", "c", "live"}, {"2", "d", "live"}, {"2", "d", ""}, {"3", "e", "test"},
	} {
		it := item{"pk": text(row[0]), "sk": text(row[1]), "more": number("1")}
		if row[2] != "" {
			it["site"] = text(row[2])
		}
		_, err := f.PutItem(t.Context(), &ddb.PutItemInput{TableName: arn, Item: it})
		simtest.Must(t, err)
	}
	simtest.Must(t, f.network.Engine().RunFor(time.Second))
	return f, arn
}

func sortKeys(items []item) (keys []string) {
	for _, it := range items {
		keys = append(keys, it["sk"].(*types.AttributeValueMemberS).Value)
	}
	slices.Sort(keys)
	return keys
}

func TestAnIndexIsSparseAndHoldsOnlyKeys(t *testing.T) {
	f, arn := indexed(t)
	in := ddb.QueryInput{
		TableName: arn, IndexName: new("sites"), Limit: new(int32(2)), KeyConditionExpression: new("#s = :live"),
		ExpressionAttributeNames: map[string]string{"#s": "site"}, ExpressionAttributeValues: valuesOf(":live"),
	}
	var found []item
	for pages := ddb.NewQueryPaginator(f, &in); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		simtest.Must(t, err)
		found = append(found, page.Items...)
	}
	simtest.Equal(t, "items", sortKeys(found), []string{"a", "b", "c"})
	simtest.Equal(t, "attributes", slices.Sorted(maps.Keys(found[0])), []string{"pk", "site", "sk"})

	foreign := "arn:aws:dynamodb:us-east-1:444455556666:table/hub"
	for want, change := range map[string]func(*ddb.QueryInput){
		"Consistent reads are not supported": func(in *ddb.QueryInput) { in.ConsistentRead = new(true) },
		"does not have the specified index":  func(in *ddb.QueryInput) { in.IndexName = new("other") },
		"key condition not supported":        func(in *ddb.QueryInput) { in.ExpressionAttributeNames = map[string]string{"#s": "pk"} },
		"no resource-based policy":           func(in *ddb.QueryInput) { in.TableName = &foreign },
	} {
		bad := in
		change(&bad)
		_, err := f.Query(t.Context(), &bad)
		simtest.Mentions(t, err, want)
	}
	_, err := f.PutItem(t.Context(), &ddb.PutItemInput{TableName: arn, Item: item{"pk": text("1"), "sk": text("a"), "site": text("")}})
	simtest.Mentions(t, err, "of the index sites")
}

func TestAScanGivesEachItemOnce(t *testing.T) {
	f, arn := indexed(t)
	var found []item
	for pages := ddb.NewScanPaginator(f, &ddb.ScanInput{TableName: arn, Limit: new(int32(1))}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		simtest.Must(t, err)
		found = append(found, page.Items...)
	}
	simtest.Equal(t, "items", sortKeys(found), []string{"a", "b", "c", "d", "e"})
}
