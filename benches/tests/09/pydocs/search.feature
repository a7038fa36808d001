Feature: Search
  Scenario: Searching from a module's page
    Given I am reading the page "/library/os.html"
    When I type "tempfile" in the quick search box
    And I hit Enter
    Then I should land on the search page
    And the results should include "Generate temporary files and directories"
