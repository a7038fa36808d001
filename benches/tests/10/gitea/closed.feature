Feature: Issues
  Scenario: Viewing closed issues
    Given I am on the "/alice/notes" repository page
    When I open the Issues tab
    And I click the "Closed" filter
    Then "Planned change 5" should be listed
    But "Planned change 2" should not be
