Feature: Issues
  Scenario: Searching the issues
    Given I am on the issues page "/acme/widgets/issues"
    When I type "change 12" into the search field
    And I press the Enter key
    Then I should see the issue "Planned change 12"
    And I should not see the issue "Planned change 11"
