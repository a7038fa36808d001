Feature: Explore
  Scenario: Searching repositories
    Given I am an anonymous visitor
    And I am on "/explore/repos"
    When I search repositories for "widgets"
    Then I should see "A widget library" in the results
    But I should not see "Working notes"
