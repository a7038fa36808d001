Feature: Posts
  Scenario: The posts screen
    Given I am signed in to WordPress at "/wp-admin/" as "admin" with password "${PASSWORD}"
    When I open "Posts" from the admin menu
    Then I should see the "Posts" heading
    And the posts table should contain "Trial and error in the garden"
    And there should be at least 5 rows in the table
