Feature: Organisations
  Scenario: An organisation lists its repositories
    Given I go to the organisation page "/acme"
    Then I should see "Acme Tools" as the organisation name
    And I should see a repository called "widgets"
    When I click on the "widgets" link
    Then I should be redirected to "/acme/widgets"
    And the file list should contain "README.md"
