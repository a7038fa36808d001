Feature: Search

  Background:
    Given I open "/?s=nothing-like-this"

  Scenario: A second search finds a post
    Then I see "nothing matched your search terms"
    When I clear the search field
    And I type "compost" into the search field
    And I press the Enter key
    Then I should see a link to "A year of compost"
    And "Winter jobs" should not be displayed
