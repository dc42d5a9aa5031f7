AWSTemplateFormatVersion: "2010-09-09"
Description: The nodetend hub, one table through which stacks in several accounts and Regions share their stage reports.

Parameters:
  Accounts:
    Type: CommaDelimitedList
    Description: The accounts that may read the hub. List each account that has a site, and any that only runs reports.
    AllowedPattern: ^\s*[0-9]{12}\s*$
    ConstraintDescription: must be account ids, such as 111122223333,444455556666
  Sites:
    Type: CommaDelimitedList
    Description: Each site as ACCOUNT/SITE, where ACCOUNT is one of Accounts and SITE is its stack's parameter Site. List a name only once.
    AllowedPattern: ^\s*[0-9]{12}/[A-Za-z0-9][A-Za-z0-9_.-]{0,62}\s*$
    ConstraintDescription: must be pairs such as 111122223333/test,444455556666/live

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      # The policy must name the table, so the name can't be left to CloudFormation.
      TableName: !Ref AWS::StackName
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: site, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      # A site's partition key is ACCOUNT/SITE. A follower knows only the site's name, and finds the key here.
      # IAM can't limit the value of site, so a reader must check that the key ends in that name.
      GlobalSecondaryIndexes:
        - IndexName: sites
          KeySchema:
            - {AttributeName: site, KeyType: HASH}
          Projection: {ProjectionType: KEYS_ONLY}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      # Encryption stays at the default, because other accounts can't use the AWS managed key.
      # https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/rbac-considerations.html
      ResourcePolicy:
        PolicyDocument:
          Version: "2012-10-17"
          Statement:
            - Sid: Read
              Effect: Allow
              Principal: {AWS: !Ref Accounts}
              Action: [dynamodb:Query, dynamodb:Scan]
              Resource:
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${AWS::StackName}
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${AWS::StackName}/index/*
            - Sid: Write
              Effect: Allow
              Principal: {AWS: !Ref Accounts}
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${AWS::StackName}
            # The limits are denials, because a role in the hub's own account needs no Allow from this policy.
            - Sid: OnlyOwnAccount
              Effect: Deny
              Principal: "*"
              Action:
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:PartiQLDelete
                - dynamodb:PartiQLInsert
                - dynamodb:PartiQLUpdate
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${AWS::StackName}
              Condition:
                ForAnyValue:StringNotLike:
                  dynamodb:LeadingKeys: ["${aws:PrincipalAccount}/*"]
            - Sid: OnlyListedSites
              Effect: Deny
              Principal: "*"
              Action:
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:PartiQLDelete
                - dynamodb:PartiQLInsert
                - dynamodb:PartiQLUpdate
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${AWS::StackName}
              Condition:
                ForAnyValue:StringNotEquals:
                  dynamodb:LeadingKeys: !Ref Sites

Outputs:
  HubTableArn:
    Description: The value for each site's stack parameter HubTableArn.
    Value: !GetAtt Table.Arn
