AWSTemplateFormatVersion: "2010-09-09"
Description: The bucket from which an organisation's nodetend stacks in this Region read their code.

Parameters:
  CodeBucket:
    Type: String
    Description: The bucket's name, to which a dash and the Region are added. Give the StackSet the same value.
    AllowedPattern: ^[a-z0-9][a-z0-9-]{1,44}[a-z0-9]$
    ConstraintDescription: must be 3 to 46 lower-case letters, digits and dashes, such as example-nodetend
  OrganizationId:
    Type: String
    Description: The organisation whose accounts may read the bucket.
    AllowedPattern: ^o-[a-z0-9]{10,32}$
    ConstraintDescription: must be the id of an organisation, such as o-a1b2c3d4e5

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketName: !Sub ${CodeBucket}-${AWS::Region}
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  Policy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Lambda reads the code with the rights of the role that deploys the stack, in each account.
          - Effect: Allow
            Principal: "*"
            Action: s3:GetObject
            Resource: !Sub ${Bucket.Arn}/*
            Condition:
              StringEquals: {aws:PrincipalOrgID: !Ref OrganizationId}
