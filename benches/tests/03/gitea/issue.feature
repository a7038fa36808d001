Feature: Issues
  Scenario: Reading an issue
    Given I am viewing the issues page at "/alice/notes/issues"
    When I open the issue titled "Improve the error message for bad dates"
    Then the issue status should be "Open"
    And the description should include "Some details on the work."
    And I should be asked to "Sign in to comment"
