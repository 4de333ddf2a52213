AWSTemplateFormatVersion: "2010-09-09"
Description: Copydesk's three Function URLs behind one CloudFront address. See docs/deploy.md.

Parameters:
  ApiUrl:
    Description: The main stack's output of this name.
    Type: String
    AllowedPattern: "https://[a-z0-9.-]+/"
  ConfirmUrl:
    Description: The main stack's output of this name.
    Type: String
    AllowedPattern: "https://[a-z0-9.-]+/"
  ChatUrl:
    Description: The main stack's output of this name. Blank while the assistant is off.
    Type: String
    AllowedPattern: "(https://[a-z0-9.-]+/)?"
    Default: ""
  DomainName:
    Description: Such as cms.example.com. Blank takes CloudFront's own name.
    Type: String
    AllowedPattern: "[a-z0-9.-]*"
    Default: ""
  CertificateArn:
    Description: A certificate for DomainName, from Certificate Manager in us-east-1.
    Type: String
    AllowedPattern: "(arn:aws:acm:us-east-1:.+)?"
    Default: ""
  HostedZoneId:
    Description: The Route 53 zone to add DomainName to. Blank if its DNS is elsewhere.
    Type: String
    Default: ""

Rules:
  DomainNeedsACertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn.

Conditions:
  HasChat: !Not [!Equals [!Ref ChatUrl, ""]]
  HasDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref CertificateArn, ""]]]
  HasZone: !And [!Condition HasDomain, !Not [!Equals [!Ref HostedZoneId, ""]]]

Mappings:
  # AWS's managed policies, which have the same ids in every account.
  Policy:
    CachingDisabled: {Id: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad}
    CachingOptimized: {Id: 658327ea-89d6-4fab-a63d-7e88639e58f6}
    AllViewerExceptHostHeader: {Id: b689b0a8-53d0-40ab-baf2-68738e2966ac}

Resources:
  # There is no origin access control, as it would overwrite the Authorization header. The functions' own
  # addresses therefore stay reachable, behind the same sign-in.
  Distribution:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        HttpVersion: http2and3
        Aliases: !If [HasDomain, [!Ref DomainName], !Ref AWS::NoValue]
        ViewerCertificate: !If
          - HasDomain
          - {AcmCertificateArn: !Ref CertificateArn, SslSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021}
          - {CloudFrontDefaultCertificate: true}
        # The read timeout also covers a gap in a stream. Chat pings every 15 s.
        Origins:
          - Id: api
            DomainName: !Select [2, !Split [/, !Ref ApiUrl]]
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginReadTimeout: 60}
          - Id: confirm
            DomainName: !Select [2, !Split [/, !Ref ConfirmUrl]]
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginReadTimeout: 60}
          - Id: chat
            DomainName: !Select [2, !Split [/, !If [HasChat, !Ref ChatUrl, !Ref ApiUrl]]]
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginReadTimeout: 60}
        DefaultCacheBehavior:
          TargetOriginId: api
          ViewerProtocolPolicy: redirect-to-https
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
          CachePolicyId: !FindInMap [Policy, CachingDisabled, Id]
          OriginRequestPolicyId: !FindInMap [Policy, AllViewerExceptHostHeader, Id]
        CacheBehaviors:
          - PathPattern: /api/assistant/chat*
            TargetOriginId: chat
            Compress: false
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Policy, CachingDisabled, Id]
            OriginRequestPolicyId: !FindInMap [Policy, AllViewerExceptHostHeader, Id]
          # Each is named in full: a wildcard would also match a document whose slug is "confirm".
          - PathPattern: /api/proposals/confirm
            TargetOriginId: confirm
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Policy, CachingDisabled, Id]
            OriginRequestPolicyId: !FindInMap [Policy, AllViewerExceptHostHeader, Id]
          - PathPattern: /api/assistant/confirm
            TargetOriginId: confirm
            ViewerProtocolPolicy: https-only
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Policy, CachingDisabled, Id]
            OriginRequestPolicyId: !FindInMap [Policy, AllViewerExceptHostHeader, Id]
          # Studio's files, whose addresses change with their content.
          - PathPattern: /studio/*/*
            TargetOriginId: api
            Compress: true
            ViewerProtocolPolicy: redirect-to-https
            CachePolicyId: !FindInMap [Policy, CachingOptimized, Id]

  Record:
    Type: AWS::Route53::RecordSet
    Condition: HasZone
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref DomainName
      Type: A
      AliasTarget:
        DNSName: !GetAtt Distribution.DomainName
        HostedZoneId: Z2FDTNDATAQYW2 # CloudFront's, in every account

Outputs:
  PublicUrl:
    Description: Give this to the main stack's parameter of the same name.
    Value: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Distribution.DomainName}"]
  DnsTarget:
    Description: What DomainName must point to.
    Value: !GetAtt Distribution.DomainName
