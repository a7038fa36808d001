Feature: Search
  Scenario: Nothing is found
    Given I visit "/?s=zzzzqq"
    Then I should see a heading containing "Search results for"
    And I should not see any post titled "Saving seeds"
    And the search box should contain "zzzzqq"
